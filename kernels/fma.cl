// Each element starts a chain of dependent multiply-adds; also the `roofline` workload. Every chain stays
// finite, cannot be folded by a compiler, and ends somewhere else if a step is left out.
// They are written x * y + z because PoCL does not fuse mad(). The constants are literals because a third
// register operand costs an H100 a third of its half-precision rate.
#if T_IS(int)
// Squaring alone dies out in integers. A pair that takes turns is invertible. Unsigned, so that it may wrap.
#define LINK uint
#define TWO_STEPS(x, y) y = x * x + y, x = y * y + x
#elif T_IS(half)
// The chaotic map below falls into a short cycle in half precision, so a pair goes round a circle instead.
#define LINK half
// The angle is 0.3 as an exact half, which no rounding mode changes.
#define TWO_STEPS(x, y) y = x * (half)-0x1.334p-2f + y, x = y * (half)0x1.334p-2f + x
#else
#define LINK T
#define TWO_STEPS(x, y) x = x * x + (T)-1.9f, x = x * x + (T)-1.9f
#endif

LINK chain(LINK x, uint steps) {
  LINK y = x;
  for (uint step = 0; step < steps; step += 2) TWO_STEPS(x, y);
  return x;
}

kernel void multiply_add(global const LINK* in, global LINK* out, uint steps, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) out[i] = chain(in[i], steps);
}

#ifdef WIDTH
#undef V
#define V VECTOR_OF(LINK)

// Where a GPU can start a multiply-add in every issue slot, loop control must be rare. Elsewhere there are
// slots to spare, and a long integer chain takes NVIDIA's compiler half a minute.
#if defined(CONTIGUOUS)
#define UNROLLED_STEPS 4
#elif T_IS(float) || T_IS(half)
#define UNROLLED_STEPS (512 / ITEMS / (WIDTH > 2 ? 4 : 1))
#else
#define UNROLLED_STEPS 16
#endif

// Intel's CPU compiler takes minutes to vectorise these half vectors again across work-items, unless told not to.
#if defined(CONTIGUOUS) && T_IS(half)
#define HINT __attribute__((vec_type_hint(V)))
#else
#define HINT
#endif

// ITEMS independent chains hide the latency of each other's steps.
kernel HINT void multiply_add_tuned(global const LINK* restrict in, global LINK* restrict out, uint steps,
                                    ulong n) {
  V x[ITEMS], y[ITEMS];
  EACH_ITEM(k) y[k] = x[k] = VECTOR_INDEX(k) < n / WIDTH ? LOAD(in, VECTOR_INDEX(k)) : (V)(0);
  uint left = steps;
#pragma unroll 1
  for (; left >= UNROLLED_STEPS; left -= UNROLLED_STEPS) {
#pragma unroll
    for (uint step = 0; step < UNROLLED_STEPS; step += 2) EACH_ITEM(k) TWO_STEPS(x[k], y[k]);
  }
  for (; left > 0; left -= 2) EACH_ITEM(k) TWO_STEPS(x[k], y[k]);
  EACH_VECTOR(v, n) STORE(out, v, x[item]);
  EACH_LEFTOVER(i, n) out[i] = chain(in[i], steps);
}
#endif
