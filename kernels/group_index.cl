// Each work-item writes (its group's number) * (items per group) + (its number in the group), both
// counted row by row. The output shows how a 2D range is cut into work-groups.
kernel void group_index(global int* out, ulong width, ulong height) {
  const size_t x = get_global_id(0);
  const size_t y = get_global_id(1);
  const size_t group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  const size_t item = get_local_id(1) * get_local_size(0) + get_local_id(0);
  const size_t items_per_group = get_local_size(0) * get_local_size(1);
  if (x < width && y < height) out[y * width + x] = (int)(group * items_per_group + item);
}
