// Shared by the reductions. Each work-group adds up one stretch of the input and writes one partial sum.
// reference/reduction.hpp replays this order of additions, so that the sums are checked bit for bit.

// Adds the values of a work-group as a tree, folding the upper half onto the lower. Any local size works.
void write_group_sum(T value, local T* scratch, global T* sums) {
  const uint me = get_local_id(0);
  scratch[me] = value;
  for (uint active = get_local_size(0); active > 1; active = (active + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint partner = me + (active + 1) / 2;
    if (partner < active) scratch[me] += scratch[partner];
  }
  if (me == 0) sums[get_group_id(0)] = scratch[0];
}

#ifdef WIDTH
#define FOLD_1(v) (v)
#define FOLD_2(v) FOLD_1((v).lo + (v).hi)
#define FOLD_4(v) FOLD_2((v).lo + (v).hi)
#define FOLD_8(v) FOLD_4((v).lo + (v).hi)
#define FOLD_16(v) FOLD_8((v).lo + (v).hi)
#define FOLD_LANES(v) JOIN(FOLD_, WIDTH)(v)

// Adds TERM(v) over this work-item's vectors. Without a bounds check between them, a GPU has all the
// loads in flight at once.
#define ADD_VECTORS(total, v, n, TERM)         \
  if (VECTOR_INDEX(ITEMS - 1) < (n) / WIDTH) { \
    EACH_ITEM(k) {                             \
      const size_t v = VECTOR_INDEX(k);        \
      total += TERM;                           \
    }                                          \
  } else {                                     \
    for (size_t k = 0, v; (v = VECTOR_INDEX(k)) < (n) / WIDTH; ++k) total += TERM; \
  }
#endif
