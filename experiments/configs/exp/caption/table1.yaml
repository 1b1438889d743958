# @package _global_
table:
  name: caption/table1
  title: "Kinghorn et al., Table 1: the attributes of people"
  cells: [person_frequent]
  shows: vocabulary
  notes: [Ethnicity is predicted in this experiment alone. No description states it.]
