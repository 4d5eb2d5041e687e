// What `clsweep check` does on the device: patterns for the memory, and the comparison of a soak's outputs.
// reference/patterns.hpp has the same for the hosts, and describes the tally.
#define EXAMPLES 8
#define ITEMS_PER_WITNESS 256

void note_bad(global uint* tally, uint index, uint expected, uint found) {
  const uint slot = atomic_inc(tally + 2);
  if (slot >= EXAMPLES) return;
  tally[3 + 3 * slot] = index;
  tally[4 + 3 * slot] = expected;
  tally[5 + 3 * slot] = found;
}

void conclude(global uint* tally, uint bad) {
  if (bad > 0) atomic_add(tally + 1, bad);
  if (get_global_id(0) % ITEMS_PER_WITNESS == ITEMS_PER_WITNESS - 1) atomic_inc(tally);
}

#if WIDTH == 1

// Poisons the output too, so that a launch which does nothing cannot pass.
kernel void probe_compare(global uint* tally, global uint* restrict out, global const uint* restrict right,
                          uint poison, uint words) {
  uint bad = 0;
  EACH_VECTOR(i, words) {
    const uint found = out[i];
    if (found != right[i] && bad++ == 0) note_bad(tally, i, right[i], found);
    out[i] = poison;
  }
  conclude(tally, bad);
}

#else

constant uint lanes[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

V pattern(uint vector, uint kind, uint first, uint key, uint inverse) {
  const V index = first + vector * WIDTH + JOIN(vload, WIDTH)(0, lanes);
  V x = index ^ key;
  if (kind == 1) x = (V)(0x01010101) << ((index + key) & 7);
  if (kind == 2) {
    x = (x ^ x >> 16) * 0x85EBCA6B;
    x = (x ^ x >> 13) * 0xC2B2AE35;
    x ^= x >> 16;
  }
  return x ^ inverse;
}

kernel void write_pattern(global uint* memory, uint kind, uint first, uint key, uint inverse) {
  EACH_ITEM(k) STORE(memory, VECTOR_INDEX(k), pattern(VECTOR_INDEX(k), kind, first, key, inverse));
}

// Notes only a work-item's first bad word, so that a memory which is all bad does not take long.
uint count_bad(global uint* tally, uint bad, uint vector, V expected, V found) {
  uint right[WIDTH], words[WIDTH];
  JOIN(vstore, WIDTH)(expected, 0, right);
  JOIN(vstore, WIDTH)(found, 0, words);
  for (uint lane = 0; lane < WIDTH; ++lane) {
    if (words[lane] != right[lane] && bad++ == 0) note_bad(tally, vector * WIDTH + lane, right[lane], words[lane]);
  }
  return bad;
}

// Each word is read once, since a second look may find it right.
kernel void read_pattern(global uint* restrict tally, global const uint* restrict memory, uint kind, uint first,
                         uint key, uint inverse) {
  V found[ITEMS];
  V differences = 0;
  EACH_ITEM(k) found[k] = LOAD(memory, VECTOR_INDEX(k));
  EACH_ITEM(k) differences |= found[k] ^ pattern(VECTOR_INDEX(k), kind, first, key, inverse);
  uint bad = 0;
  if (any(differences != 0)) {
    EACH_ITEM(k) {
      bad = count_bad(tally, bad, VECTOR_INDEX(k), pattern(VECTOR_INDEX(k), kind, first, key, inverse), found[k]);
    }
  }
  conclude(tally, bad);
}

#endif
