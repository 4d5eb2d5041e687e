"""Rules for the fault layer that change what a device says about itself."""

import struct

from harness import fault

# The codes of CL/cl.h and CL/cl_ext.h, and how each answer is packed.
QUERIES = {
    "type": (0x1000, "Q"),
    "compute_units": (0x1002, "I"),
    "address_bits": (0x100D, "I"),
    "max_alloc": (0x1010, "Q"),
    "single_config": (0x101B, "Q"),
    "cache": (0x101E, "Q"),
    "memory": (0x101F, "Q"),
    "little_endian": (0x1026, "I"),
    "available": (0x1027, "I"),
    "compiler": (0x1028, "I"),
    "name": (0x102B, None),
    "driver": (0x102D, None),
    "profile": (0x102E, None),
    "version": (0x102F, None),
    "extensions": (0x1030, None),
    "double_config": (0x1032, "Q"),
    "half_config": (0x1033, "Q"),
    "uuid": (0x106A, "Q8x"),
    "pci_bus": (0x410F, "4xI8x"),
}
DENORM, INF_NAN, TO_NEAREST, TO_ZERO = 1, 2, 4, 8


def claims(device="", **answers):
    rules = []
    for query, answer in answers.items():
        code, layout = QUERIES[query]
        text = struct.pack(layout, answer) if layout else answer + "\0"
        rules.append(fault("answer", device=device, value=code, text=text))
    return rules
