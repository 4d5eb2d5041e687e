// Stands before every kernel. The build options specialise it:
//
//   -DT=float      the element type: char, short, int, long, half, float or double
//   -DLONG_RANGE   there are more than 2^31 work-items
//
// and, for the tuned kernels only:
//
//   -DWIDTH=4      elements in a vector V: 1, 2, 4, 8 or 16
//   -DITEMS=2      vectors for each work-item
//   -DCONTIGUOUS   a work-item's vectors lie side by side (CPUs), not a work-group apart (GPUs)
//   -DSTREAMING    stores bypass the cache

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#define IS_int 1
#define IS_float 2
#define IS_double 3
#define IS_half 4
#define IS_char 5
#define IS_short 6
#define IS_long 7
#define T_IS(type) (JOIN(IS_, T) == IS_##type)

#if T_IS(double)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#elif T_IS(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

// A driver may work out global ids in 32 bits.
#ifdef LONG_RANGE
#undef get_global_id
#define get_global_id(d) ((size_t)get_group_id(d) * get_local_size(d) + get_local_id(d) + get_global_offset(d))
#endif

#ifdef WIDTH

#if WIDTH == 1
#define VECTOR_OF(type) type
#else
#define VECTOR_OF(type) JOIN(type, WIDTH)
#endif
#define V VECTOR_OF(T)

// The number of this work-item's k-th vector.
#ifdef CONTIGUOUS
#define VECTOR_INDEX(k) (get_global_id(0) * ITEMS + (k))
#else
#define VECTOR_INDEX(k) ((get_group_id(0) * ITEMS + (k)) * get_local_size(0) + get_local_id(0))
#endif

#if ITEMS <= 16
#define EACH_ITEM(k) _Pragma("unroll") for (uint k = 0; k < ITEMS; ++k)
#else
#define EACH_ITEM(k) _Pragma("unroll 4") for (uint k = 0; k < ITEMS; ++k)
#endif

// Loops over this work-item's vectors in an array of n elements.
#define EACH_VECTOR(v, n) \
  EACH_ITEM(item) for (size_t v = VECTOR_INDEX(item), once = v < (n) / WIDTH; once; once = 0)

// The first work-item also takes the elements past the last whole vector.
#define EACH_LEFTOVER(i, n) \
  if (get_global_id(0) == 0) \
    for (size_t i = (n) / WIDTH * WIDTH; i < (n); ++i)

#define LOAD(array, v) (((global const V*)(array))[v])

#ifndef STREAMING
#define STORE(array, v, value) (((global V*)(array))[v] = (value))
#elif defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
#define STORE(array, v, value) __builtin_nontemporal_store((V)(value), (global V*)(array) + (v))
#endif
#endif
#ifndef STORE
#error CLSWEEP_NO_STREAMING: this compiler has no streaming stores
#endif

#endif  // WIDTH
