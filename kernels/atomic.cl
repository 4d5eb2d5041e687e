// Each work-item adds its value to a counter, `steps` times. The counter is its own, or one that all share:
// all of the range in global memory, all of the work-group in local memory. These are kernels of their own
// because a compiler that sees one address may add up neighbours' values first, as it would in any program.
#define PARAMETERS global const uint* restrict values, global uint* counters, local uint* table, uint steps, ulong n

#define ADD_TO(counter)                     \
  if (get_global_id(0) < n) {               \
    const uint x = values[get_global_id(0)]; \
    _Pragma("unroll 16") for (uint step = 0; step < steps; ++step) atomic_add(counter, x); \
  }

kernel void atomic_global_own(PARAMETERS) { ADD_TO(counters + get_global_id(0)) }

kernel void atomic_global_one(PARAMETERS) { ADD_TO(counters) }

kernel void atomic_local_own(PARAMETERS) {
  table[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  ADD_TO(table + get_local_id(0))
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_global_id(0) < n) counters[get_global_id(0)] = table[get_local_id(0)];
}

kernel void atomic_local_one(PARAMETERS) {
  if (get_local_id(0) == 0) *table = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  ADD_TO(table)
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) counters[get_group_id(0)] = *table;
}
