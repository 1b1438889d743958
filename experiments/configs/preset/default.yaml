# @package _global_
# The sizes in methods/ suit two cores.
