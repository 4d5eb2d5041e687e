// Writes one word for each work-group: the sum of its work-items' values. Words wrap, so the order is free.
void write_group_total(uint value, local uint* total, global uint* totals) {
#ifdef CONTIGUOUS  // the group is one work-item
  totals[get_group_id(0)] = value;
#else
  if (get_local_id(0) == 0) *total = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(total, value);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) totals[get_group_id(0)] = *total;
#endif
}
