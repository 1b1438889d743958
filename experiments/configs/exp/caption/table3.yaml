# @package _global_
table:
  name: caption/table3
  title: "Kinghorn et al., Table 3: what the vision stages can say, and how often they do"
  cells: [scene]
  shows: stages
