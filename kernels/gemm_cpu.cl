// The tuned gemm for CPUs, as in reference/gemm.hpp: one work-item takes a whole tile, `most_depth` rows of b at a
// time, which it packs into `panels`. It may not read c, so the sums wait in `unfinished`.
kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(V))) void gemm_tuned(
    global const T* restrict a, global const T* restrict b, global T* restrict c, ulong width, ulong height,
    ulong inner, uint tile_columns, uint tile_rows, uint most_depth, local V* restrict panels,
    local V* restrict unfinished) {
  const size_t tiles_across = (width + tile_columns - 1) / tile_columns;
  const size_t top = get_group_id(0) / tiles_across * tile_rows;
  const size_t left = get_group_id(0) % tiles_across * tile_columns;
  const size_t bottom = min(top + tile_rows, (size_t)height);
  const size_t right = min(left + tile_columns, (size_t)width);

  for (size_t first = 0; first < inner; first += most_depth) {
    const size_t depth = min((size_t)most_depth, (size_t)inner - first);
    for (size_t k = 0; k < depth; ++k) {
      local V* to = panels + k * VECTORS;
      size_t x = left;
      for (; x + COLUMNS <= right; x += COLUMNS, to += depth * VECTORS)
        UNROLLED(j, VECTORS) to[j] = JOIN(vload, WIDTH)(j, b + (first + k) * width + x);
      for (uint j = 0; x < right && j < COLUMNS; ++j)
        ((local T*)to)[j] = x + j < right ? b[(first + k) * width + x + j] : 0;
    }

    local V* patch = unfinished;
    for (size_t y = top; y < bottom; y += ROWS) {
      // Past the last row, that row is worked out again and not stored.
      global const T* strip[ROWS];
      UNROLLED(i, ROWS) strip[i] = a + min(y + i, bottom - 1) * inner + first;
      local const V* panel = panels;
      for (size_t x = left; x < right; x += COLUMNS, patch += ROWS * VECTORS) {
        V sums[ROWS * VECTORS];
        UNROLLED(at, ROWS * VECTORS) sums[at] = first > 0 ? patch[at] : 0;
#pragma unroll 2
        for (size_t k = 0; k < depth; ++k, panel += VECTORS)
          UNROLLED(at, ROWS * VECTORS) sums[at] += strip[at / VECTORS][k] * panel[at % VECTORS];

        const bool finished = first + depth == inner;
        global T* const corner = c + y * width + x;
        if (finished && y + ROWS <= bottom && x + COLUMNS <= right) {
          UNROLLED(at, ROWS * VECTORS) JOIN(vstore, WIDTH)(sums[at], at % VECTORS, corner + at / VECTORS * width);
          continue;
        }
        UNROLLED(at, ROWS * VECTORS) patch[at] = sums[at];
        for (uint i = 0; finished && i < ROWS && y + i < bottom; ++i) {
          for (uint j = 0; j < COLUMNS && x + j < right; ++j)
            corner[i * width + j] = ((local T*)patch)[i * COLUMNS + j];
        }
      }
    }
  }
}
