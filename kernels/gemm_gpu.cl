// The tuned gemm for GPUs. A group of ACROSS by DOWN work-items brings DEPTH columns of a and DEPTH rows of b into
// local memory at a time. WHOLE says that no tile crosses an edge.
#define GROUP (ACROSS * DOWN)
#define TILE_ROWS (DOWN * ROWS)
#define TILE_VECTORS (ACROSS * VECTORS)

// The piece of a is transposed, so that a work-item reads its rows as vectors. Four spare elements in each line put
// the stores that do so into different banks.
#define A_LINE (TILE_ROWS + 4)

// The vectors of a piece with so many, that this work-item carries from global to local memory.
#define SHARE(vectors) (((vectors) + GROUP - 1) / GROUP)
#define EACH_CARRIED(i, v, vectors) \
  UNROLLED(i, SHARE(vectors))       \
  for (uint v = i * GROUP + me, once = (vectors) % GROUP == 0 || v < (vectors); once; once = 0)
#define A_VECTORS (TILE_ROWS * DEPTH / WIDTH)
#define B_VECTORS (DEPTH * TILE_VECTORS)

// Where vector v lies in the piece of a. Two neighbours share 32 bytes of a row.
#define A_ROW(v) ((v) / 2 % TILE_ROWS)
#define A_COLUMN(v) (((v) / 2 / TILE_ROWS * 2 + (v) % 2) * WIDTH)

#ifdef LONG_INDEX  // c has more than 2^31 elements
typedef size_t Index;
#else
typedef uint Index;
#endif

typedef union {
  V vector;
  T lanes[WIDTH];
} Lanes;

#ifdef WHOLE
#define READ(matrix, row, column, rows, columns) (*(global const V*)(matrix + ((row) * (columns) + (column))))
#define WRITE(value, matrix, row, column, rows, columns) \
  (*(global V*)(matrix + ((row) * (columns) + (column))) = value)
#else
#define READ load_clipped
#define WRITE store_clipped

// A vector from any place in a matrix of `rows` by `columns`, with zeros for what lies outside it.
V load_clipped(global const T* matrix, Index row, Index column, Index rows, Index columns) {
  if (row < rows && column + WIDTH <= columns) return JOIN(vload, WIDTH)(0, matrix + row * columns + column);
  Lanes part;
  UNROLLED(i, WIDTH) part.lanes[i] = row < rows && column + i < columns ? matrix[row * columns + column + i] : 0;
  return part.vector;
}

void store_clipped(V value, global T* matrix, Index row, Index column, Index rows, Index columns) {
  if (row >= rows) return;
  if (column + WIDTH <= columns) {
    JOIN(vstore, WIDTH)(value, 0, matrix + row * columns + column);
    return;
  }
  const Lanes part = {value};
  UNROLLED(i, WIDTH) if (column + i < columns) matrix[row * columns + column + i] = part.lanes[i];
}
#endif

#define FETCH(k)                                                                                \
  EACH_CARRIED(i, v, A_VECTORS)                                                                 \
  next_a[i].vector = READ(a, top + A_ROW(v), (k) + A_COLUMN(v), height, inner);                 \
  EACH_CARRIED(i, v, B_VECTORS)                                                                 \
  next_b[i] = READ(b, (k) + v / TILE_VECTORS, left + v % TILE_VECTORS * WIDTH, inner, width)

// NVIDIA's assembler ignores a limit on registers where the group's size is fixed.
#ifdef REGISTERS
#define FIXED_GROUP
#else
#define FIXED_GROUP __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#endif

kernel FIXED_GROUP void gemm_tuned(global const T* a, global const T* b, global T* c, ulong long_width,
                                   ulong long_height, ulong long_inner) {
  // Two of each, so that one barrier a step is enough: nobody still reads the half that is being filled.
  local V a_pieces[2][DEPTH * A_LINE / WIDTH];
  local V b_pieces[2][B_VECTORS];

  const Index width = long_width, height = long_height, inner = long_inner;
  const Index tiles_across = (width + ACROSS * COLUMNS - 1) / (ACROSS * COLUMNS);
  const Index top = (Index)get_group_id(0) / tiles_across * TILE_ROWS;
  const Index left = (Index)get_group_id(0) % tiles_across * (ACROSS * COLUMNS);

  // 32 neighbours stand 8 across and 4 down, so they read few different vectors. A patch is spread over the tile
  // a vector at a time, so that those lie side by side.
  const uint me = get_local_id(0) % GROUP;
#if ACROSS == 16
  const uint x = me % 8 + me / 32 % 2 * 8, y = me / 8 % 4 + me / 64 * 4;
#else
  const uint x = me % ACROSS, y = me / ACROSS;
#endif

  V sums[ROWS][VECTORS];
  UNROLLED(i, ROWS) UNROLLED(j, VECTORS) sums[i][j] = 0;
  Lanes next_a[SHARE(A_VECTORS)];
  V next_b[SHARE(B_VECTORS)];
  FETCH(0);

  for (Index k = 0; k < inner; k += DEPTH) {
    local V* const a_piece = a_pieces[k / DEPTH % 2];
    local V* const b_piece = b_pieces[k / DEPTH % 2];
    EACH_CARRIED(i, v, A_VECTORS)
    UNROLLED(lane, WIDTH)((local T*)a_piece)[(A_COLUMN(v) + lane) * A_LINE + A_ROW(v)] = next_a[i].lanes[lane];
    EACH_CARRIED(i, v, B_VECTORS) b_piece[v] = next_b[i];

    // The next pieces travel while these are multiplied. The barrier keeps a compiler from putting their
    // loads off, which `restrict` would allow.
    if (k + DEPTH < inner) {
      FETCH(k + DEPTH);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    UNROLLED(step, DEPTH) {
      Lanes from_a[ROWS / WIDTH];
      V from_b[VECTORS];
      UNROLLED(i, ROWS / WIDTH) from_a[i].vector = (a_piece + y)[step * (A_LINE / WIDTH) + i * DOWN];
      UNROLLED(j, VECTORS) from_b[j] = (b_piece + x)[step * TILE_VECTORS + j * ACROSS];
      UNROLLED(i, ROWS) UNROLLED(j, VECTORS) sums[i][j] += from_a[i / WIDTH].lanes[i % WIDTH] * from_b[j];
    }
  }

  UNROLLED(i, ROWS) UNROLLED(j, VECTORS) {
    const Index row = top + (i / WIDTH * DOWN + y) * WIDTH + i % WIDTH;
    WRITE(sums[i][j], c, row, left + (j * ACROSS + x) * WIDTH, height, width);
  }
}
