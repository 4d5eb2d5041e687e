// One work-item follows a chain of lines, in which each line holds the index of the next. So no load can
// start before the last has ended. A step is 8 loads.
kernel void chase(global const uint* restrict chain, global uint* place, global uint* sum, uint steps,
                  uint lines, uint line_words) {
  // A launch that started at the same place again would find its lines in a cache.
  uint at = *place;
  uint visited = 0;
#pragma unroll 4
  for (uint step = 0; step < steps; ++step) {
#pragma unroll
    for (uint load = 0; load < 8; ++load) at = chain[at];
    visited += at + 1;
  }
  *place = at;
  *sum = visited;
}

// Brings every line into the caches, far sooner than following the chain would.
kernel void chase_primer(volatile global const uint* chain, global uint* place, global uint* sum, uint steps,
                         uint lines, uint line_words) {
  for (uint line = get_global_id(0); line < lines; line += get_global_size(0)) (void)chain[line * line_words];
}
