# @package _global_
table:
  cells: [region, neuraltalk, nic, show_attend_tell, adaptive, constant, nearest]
  also: [region_attention, best]
  columns:
    Bleu_1: BLEU-1
    Bleu_2: BLEU-2
    Bleu_3: BLEU-3
    Bleu_4: BLEU-4
    METEOR: METEOR
    ROUGE_L: ROUGE-L
    CIDEr: CIDEr
    CHAIR: CHAIR
