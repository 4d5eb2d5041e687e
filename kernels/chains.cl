// Kernels in which each element starts a chain of dependent steps. The file that includes this one defines:
//
//   KERNEL           the plain kernel's name
//   LINK             the type of the arrays
//   TWO_STEPS(x, y)  two steps of a chain, for scalars and for vectors
//   UNROLLED_STEPS   the steps in one pass of the tuned kernel's loop
//
// and, if it needs them:
//
//   HELD             the wider type in which a form with HELD_BITS holds its chains
//   STRETCH          after so many steps, y takes in twice the number of such stretches that are done
//   HINT             the tuned kernel's attributes

#ifndef HELD
#define HELD LINK
#endif
#ifndef HINT
#define HINT
#endif

// A test inside the loop of steps would become an addition in every pass, so the stretches have their own.
#ifdef STRETCH
#define EACH_STRETCH _Pragma("unroll 1") for (uint done = 0; done < steps; done += STRETCH)
#define STRETCH_STEPS min(steps - done, STRETCH)
#define BEGIN_STRETCH(y) y += (LINK)(done / STRETCH * 2)
#else
#define EACH_STRETCH
#define STRETCH_STEPS steps
#define BEGIN_STRETCH(y)
#endif

// A scalar ushort would be promoted to int, which its square overflows. Vectors are not promoted.
#define PROMOTED(x) (x + 0u)

LINK chain(HELD x, uint steps) {
  HELD y = x;
  EACH_STRETCH {
    BEGIN_STRETCH(y);
    for (uint step = 0; step < STRETCH_STEPS; step += 2) TWO_STEPS(x, y);
  }
  return x;
}

kernel void KERNEL(global const LINK* in, global LINK* out, uint steps, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) out[i] = chain(in[i], steps);
}

#ifdef WIDTH
#undef V
#define V VECTOR_OF(LINK)
#if WIDTH > 1
#undef PROMOTED
#define PROMOTED(x) x
#endif

#ifdef HELD_BITS
#define WIDENED(x) JOIN(convert_, VECTOR_OF(HELD))(x)
// The steps are even, so this shifts by nothing. LLVM would narrow a chain whose high bits it saw unused.
#define NARROWED(x) JOIN(convert_, V)(x >> (HELD)(steps % 2 * (HELD_BITS - 8)))
#else
#define WIDENED(x) x
#define NARROWED(x) x
#endif

// ITEMS independent chains hide the latency of each other's steps.
kernel HINT void JOIN(KERNEL, _tuned)(global const LINK* restrict in, global LINK* restrict out, uint steps,
                                      ulong n) {
  VECTOR_OF(HELD) x[ITEMS], y[ITEMS];
  EACH_ITEM(k) y[k] = x[k] = WIDENED(VECTOR_INDEX(k) < n / WIDTH ? LOAD(in, VECTOR_INDEX(k)) : (V)(0));
  EACH_STRETCH {
    EACH_ITEM(k) { BEGIN_STRETCH(y[k]); }
    uint left = STRETCH_STEPS;
#pragma unroll 1
    for (; left >= UNROLLED_STEPS; left -= UNROLLED_STEPS) {
#pragma unroll
      for (uint step = 0; step < UNROLLED_STEPS; step += 2) EACH_ITEM(k) TWO_STEPS(x[k], y[k]);
    }
    for (; left > 0; left -= 2) EACH_ITEM(k) TWO_STEPS(x[k], y[k]);
  }
  EACH_VECTOR(v, n) STORE(out, v, NARROWED(x[item]));
  EACH_LEFTOVER(i, n) out[i] = chain(in[i], steps);
}
#endif
