# @package _global_
defaults: [caption/_table, _self_]

table:
  name: caption/table4
  title: "Kinghorn et al., Table 4: describing holiday photos"
  quoted_note: >-
    Quoted from Kinghorn et al. 2018: from pixels, on the paper's own split, with released
    baselines that never trained on IAPR.
  quoted:
    region: {label: Region-based, Bleu_1: 0.231, Bleu_2: 0.099, Bleu_3: 0.046, Bleu_4: 0.024, METEOR: 0.067, ROUGE_L: 0.183}
    neuraltalk: {label: NeuralTalk, Bleu_1: 0.133, Bleu_2: 0.072, Bleu_3: 0.041, Bleu_4: 0.025, METEOR: 0.067, ROUGE_L: 0.222}
    nic: {label: NIC, Bleu_1: 0.098, Bleu_2: 0.048, Bleu_3: 0.025, Bleu_4: 0.015, METEOR: 0.060, ROUGE_L: 0.209}
    show_attend_tell: {label: "Show, Attend and Tell", Bleu_1: 0.117, Bleu_2: 0.067, Bleu_3: 0.037, Bleu_4: 0.021, METEOR: 0.077, ROUGE_L: 0.204}
    adaptive: {label: Adaptive Attention, Bleu_1: 0.052, Bleu_2: 0.027, Bleu_3: 0.014, Bleu_4: 0.008, METEOR: 0.060, ROUGE_L: 0.196}
