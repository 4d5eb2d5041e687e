// NVIDIA's matrix units, through inline PTX. A warp, or a group of four, holds one tile of sums in its
// registers. At each step it adds A x B to them, with two matrices A taking turns. reference/matrix.hpp lays
// the operands out as each instruction reads them. The build options:
//
//   -DT=float            the type of the sums
//   -DINSTRUCTION=...    with its shape and types
//   -DKINDS=3            how many different sets of operands there are
//   -DA_REGISTERS=4      for mma.sync: how many hold A, in each work-item; likewise B and D, the sums
//   -DMODIFIERS=4        for wgmma: how many operands it takes to say that nothing is negated or transposed

#define QUOTED(text) #text
#define TEXT(macro) QUOTED(macro)
#define EACH(i, n) _Pragma("unroll") for (uint i = 0; i < (n); ++i)

#if T_IS(double)
#define WORD double
#define IN(x) "d"(x)
#define SUM(x) "+d"(x)
#else
#define WORD uint
#define IN(x) "r"(x)
#if T_IS(float)
#define SUM(x) "+f"(x)
#else
#define SUM(x) "+r"(x)
#endif
#endif

#define IN_2(x) IN(x[0]), IN(x[1])
#define IN_4(x) IN_2(x), IN(x[2]), IN(x[3])
#define SUM_2(d, i) SUM(d[i]), SUM(d[i + 1])
#define SUM_4(d, i) SUM_2(d, i), SUM_2(d, i + 2)
#define SUM_8(d, i) SUM_4(d, i), SUM_4(d, i + 4)
#define SUM_32(d, i) SUM_8(d, i), SUM_8(d, i + 8), SUM_8(d, i + 16), SUM_8(d, i + 24)
#define SUM_128(d) SUM_32(d, 0), SUM_32(d, 32), SUM_32(d, 64), SUM_32(d, 96)

#ifdef A_REGISTERS

#define MMA(sums, operands) TEXT(INSTRUCTION) " {" sums "}, " operands ", {" sums "};"
#if D_REGISTERS == 8
#define MULTIPLY(d, a, b) \
  __asm__ volatile(MMA("%0,%1,%2,%3,%4,%5,%6,%7", "{%8,%9}, {%10,%11}") : SUM_8(d, 0) : IN_2(a), IN_2(b))
#elif A_REGISTERS == 4
#define MULTIPLY(d, a, b) __asm__ volatile(MMA("%0,%1,%2,%3", "{%4,%5,%6,%7}, {%8,%9}") : SUM_4(d, 0) : IN_4(a), IN_2(b))
#elif A_REGISTERS == 2
#define MULTIPLY(d, a, b) __asm__ volatile(MMA("%0,%1,%2,%3", "{%4,%5}, {%6}") : SUM_4(d, 0) : IN_2(a), IN(b[0]))
#else
#define MULTIPLY(d, a, b) __asm__ volatile(MMA("%0,%1", "{%2}, {%3}") : SUM_2(d, 0) : IN(a[0]), IN(b[0]))
#endif

// Eight products with a B each hide one another's latency.
kernel void matrix(global const WORD* restrict operands, global T* restrict out, uint steps) {
  const size_t tile = get_global_id(0) / 32;
  operands += tile % KINDS * 32 * (2 * A_REGISTERS + 8 * B_REGISTERS) + get_global_id(0) % 32;
  out += tile * 32 * 8 * D_REGISTERS + get_global_id(0) % 32;
  WORD a[2][A_REGISTERS], b[8][B_REGISTERS];
  T d[8][D_REGISTERS];
  EACH(turn, 2) EACH(r, A_REGISTERS) a[turn][r] = operands[32 * (turn * A_REGISTERS + r)];
  EACH(p, 8) EACH(r, B_REGISTERS) b[p][r] = operands[32 * (2 * A_REGISTERS + p * B_REGISTERS + r)];
  EACH(p, 8) EACH(r, D_REGISTERS) d[p][r] = 0;
#pragma unroll 1
  for (uint step = 0; step < steps; step += 4) EACH(turn, 4) EACH(p, 8) MULTIPLY(d[p], a[turn % 2], b[p]);
  EACH(p, 8) EACH(r, D_REGISTERS) out[32 * (p * D_REGISTERS + r)] = d[p][r];
}

#else

// The OpenCL compiler does not target sm_90a, which wgmma needs. So these lines reach the PTX as comments, and
// clsweep loads it again with that target and without the marks.
#define HOPPER(line) "//> " line

#define TEN(t) "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4,%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"
#define SUMS \
  TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11) "%120,%121,%122,%123,%124,%125,%126,%127"
#define MODIFIERS_0 ""
#define MODIFIERS_2 ", 1, 1"
#define MODIFIERS_4 ", 1, 1, 0, 0"
#define MULTIPLY(d, a, b)                                                                                     \
  __asm__ volatile(HOPPER("{ .reg .pred keep; setp.ne.u32 keep, 1, 0; " TEXT(INSTRUCTION) " {" SUMS "}, %128, %129, keep" \
                          JOIN(MODIFIERS_, MODIFIERS) "; }")                                                  \
                   : SUM_128(d) : "l"(a), "l"(b))

#define A_WORDS (64 * 8)
#define ALL_WORDS (2 * A_WORDS + 256 * 8)

// Tells wgmma where a matrix lies in local memory, in units of 16 bytes: its address, the distance between
// the two halves of a row (128 bytes), and that between blocks of 8 rows (256).
ulong descriptor(local const uint* matrix) { return (ulong)matrix / 16 % (1 << 14) + (8ul << 16) + (16ul << 32); }

kernel __attribute__((reqd_work_group_size(128, 1, 1))) void matrix(global const uint* restrict operands,
                                                                    global T* restrict out, uint steps) {
  local uint shared[ALL_WORDS] __attribute__((aligned(256)));
  operands += get_group_id(0) % KINDS * ALL_WORDS;
  out += get_group_id(0) * 128 * 128 + get_local_id(0);
  EACH(row, ALL_WORDS / 128) shared[128 * row + get_local_id(0)] = operands[128 * row + get_local_id(0)];
  // The matrix units read local memory by a path of their own, which a barrier alone does not order.
  __asm__ volatile(HOPPER("fence.proxy.async.shared::cta;") : : : "memory");
  barrier(CLK_LOCAL_MEM_FENCE);

  const ulong a[2] = {descriptor(shared), descriptor(shared + A_WORDS)};
  const ulong b = descriptor(shared + 2 * A_WORDS);
  T d[128];
  EACH(r, 128) d[r] = 0;
  __asm__ volatile(HOPPER("wgmma.fence.sync.aligned;") : SUM_128(d) : : "memory");
#pragma unroll 1
  for (uint step = 0; step < steps; step += 4) {
    EACH(turn, 4) MULTIPLY(d, a[turn % 2], b);
    __asm__ volatile(HOPPER("wgmma.commit_group.sync.aligned;"));
  }
  __asm__ volatile(HOPPER("wgmma.wait_group.sync.aligned 0;") : SUM_128(d) : : "memory");
  EACH(r, 128) out[128 * r] = d[r];
}

#endif
