// Neighbouring work-items read words `conflict` apart. A GPU's local memory has 32 banks of one word, so that
// many of them wait for the same bank. A step is 32 loads; the mask keeps a compiler from reusing any.
kernel void local_memory(global const uint* restrict words, global uint* restrict sums, uint steps,
                         uint conflict, uint mask, ulong n) {
  local uint table[2048];
  for (uint i = get_local_id(0); i < 2048; i += get_local_size(0)) table[i] = words[i];
  barrier(CLK_LOCAL_MEM_FENCE);

  const size_t me = get_global_id(0);
  if (me >= n) return;
  local const uint* mine = table + (uint)me * conflict % 1024;
  uint sum = 0;
  for (uint step = 0; step < steps; ++step) {
    local const uint* column = mine + (step & mask);
#pragma unroll
    for (uint row = 0; row < 32; ++row) sum += column[32 * row];
  }
  sums[me] = sum;
}
