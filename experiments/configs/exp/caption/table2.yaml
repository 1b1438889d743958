# @package _global_
table:
  name: caption/table2
  title: "Kinghorn et al., Table 2: the attributes of objects"
  cells: [object_frequent]
  shows: vocabulary
