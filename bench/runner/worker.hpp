#pragma once

namespace clsweep {

// `clsweep worker`: the only process that calls OpenCL or measures anything. It carries out the supervisor's
// orders until it is killed.
[[noreturn]] void serve_orders();

}  // namespace clsweep
