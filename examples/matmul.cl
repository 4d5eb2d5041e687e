// c = a * b for n-by-n matrices, one TILE-by-TILE block at a time through local memory. TILE divides n.
kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void matmul(global const float* a,
                                                                        global const float* b,
                                                                        global float* c, int n) {
  local float a_tile[TILE][TILE];
  local float b_tile[TILE][TILE];
  const int x = get_local_id(0), column = get_global_id(0);
  const int y = get_local_id(1), row = get_global_id(1);
  float total = 0;
  for (int start = 0; start < n; start += TILE) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) total += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = total;
}
