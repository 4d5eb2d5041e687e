// c = a * b for n-by-n matrices. A work-group of GROUP_X by GROUP_Y makes one tile of c, and each of its
// work-items ROWS by COLUMNS of that, in registers. The tile's sides and DEPTH must divide n.
//   WIDTH     floats that one load or store moves; it divides COLUMNS and DEPTH
//   DEPTH     how far along the sum the tiles of a and b in local memory reach
//   PADDING   spare floats after each row of a's tile, which spread its columns over the banks
//   UNROLL    steps of the sum in one pass of the loop
/*
clsweep tune tiled_matmul.cl --size 2048x2048 --arg n=size_x --ops 4096 \
  --global '[size_x/COLUMNS,size_y/ROWS]' --local '[GROUP_X,GROUP_Y]' \
  -DGROUP_X=4..32 -DGROUP_Y=4..32 -DROWS=1..8 -DCOLUMNS=1..8 -DWIDTH=1..4 -DDEPTH=8..32 -DPADDING=0,4 -DUNROLL=1,8 \
  --where 'COLUMNS % WIDTH == 0' --where 'local <= max_local' \
  --where '4 * DEPTH * (GROUP_X * COLUMNS + GROUP_Y * ROWS + PADDING) <= local_memory'
*/
#define TILE_X (GROUP_X * COLUMNS)
#define TILE_Y (GROUP_Y * ROWS)
#define VECTORS (COLUMNS / WIDTH)

#if WIDTH == 1
typedef float floats;
#elif WIDTH == 2
typedef float2 floats;
#else
typedef float4 floats;
#endif

kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, 1))) void tiled_matmul(
    global const float* restrict a, global const float* restrict b, global float* restrict c, int n) {
  local float a_tile[DEPTH][TILE_Y + PADDING];  // turned over, so that a work-item's rows lie side by side
  local floats b_tile[DEPTH][TILE_X / WIDTH];
  const int x = get_local_id(0), y = get_local_id(1);
  const int left = get_group_id(0) * TILE_X, top = get_group_id(1) * TILE_Y;
  const int me = y * GROUP_X + x, crew = GROUP_X * GROUP_Y;

  floats totals[ROWS][VECTORS];
#pragma unroll
  for (int k = 0; k < ROWS * VECTORS; ++k) totals[k / VECTORS][k % VECTORS] = 0;

  for (int start = 0; start < n; start += DEPTH) {
    for (int k = me; k < TILE_Y * DEPTH / WIDTH; k += crew) {
      const int row = k / (DEPTH / WIDTH), column = k % (DEPTH / WIDTH) * WIDTH;
      const union { floats all; float each[WIDTH]; } part = {
          *(global const floats*)(a + (top + row) * n + start + column)};
#pragma unroll
      for (int lane = 0; lane < WIDTH; ++lane) a_tile[column + lane][row] = part.each[lane];
    }
    for (int k = me; k < DEPTH * TILE_X / WIDTH; k += crew) {
      const int row = k / (TILE_X / WIDTH), column = k % (TILE_X / WIDTH);
      b_tile[row][column] = ((global const floats*)(b + (start + row) * n + left))[column];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll UNROLL
    for (int k = 0; k < DEPTH; ++k) {
#pragma unroll
      for (int row = 0; row < ROWS; ++row) {
#pragma unroll
        for (int v = 0; v < VECTORS; ++v) totals[row][v] += a_tile[k][y * ROWS + row] * b_tile[k][v * GROUP_X + x];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

#pragma unroll
  for (int k = 0; k < ROWS * VECTORS; ++k) {
    global floats* row = (global floats*)(c + (top + y * ROWS + k / VECTORS) * n + left);
    row[k % VECTORS * GROUP_X + x] = totals[k / VECTORS][k % VECTORS];
  }
}
