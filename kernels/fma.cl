// Each element starts a chain of dependent multiply-adds; also the `roofline` workload. Every chain stays
// finite, cannot be folded by a compiler, and ends somewhere else if a step is left out.
// They are written x * y + z because PoCL does not fuse mad(). The constants are literals because a third
// register operand costs an H100 a third of its half-precision rate.
#define KERNEL multiply_add

#if T_IS(char) || T_IS(short) || T_IS(int) || T_IS(long)
// Squaring alone dies out in integers. A pair that takes turns is invertible. Unsigned, so that it may wrap.
#define LINK JOIN(u, T)
#define TWO_STEPS(x, y) y = PROMOTED(x) * x + y, x = PROMOTED(y) * y + x
// A pair of bytes is back at its start after 192 steps, which would hide the loss of as many.
#if T_IS(char)
#define STRETCH 128u
#endif
// Wider registers give the same low bits, and spare a device that has no narrow ones from masking.
#if HELD_BITS == 32
#define HELD uint
#elif HELD_BITS == 16
#define HELD ushort
#endif
#elif T_IS(half)
// The chaotic map below falls into a short cycle in half precision, so a pair goes round a circle instead.
#define LINK half
// The angle is 0.3 as an exact half, which no rounding mode changes.
#define TWO_STEPS(x, y) y = x * (half)-0x1.334p-2f + y, x = y * (half)0x1.334p-2f + x
#else
#define LINK T
#define TWO_STEPS(x, y) x = x * x + (T)-1.9f, x = x * x + (T)-1.9f
#endif

// Where a GPU can start a multiply-add in every issue slot, loop control must be rare. Elsewhere there are
// slots to spare, and a long integer chain takes NVIDIA's compiler half a minute.
#if defined(CONTIGUOUS)
#define UNROLLED_STEPS 4
#elif T_IS(float) || T_IS(half)
#define UNROLLED_STEPS (512 / ITEMS / (WIDTH > 2 ? 4 : 1))
#else
#define UNROLLED_STEPS 16
#endif

// Intel's CPU compiler takes minutes to vectorise these vectors again across work-items, unless told not to.
#if defined(CONTIGUOUS) && (T_IS(half) || T_IS(char) || T_IS(short))
#define HINT __attribute__((vec_type_hint(V)))
#endif

#include "chains.cl"
