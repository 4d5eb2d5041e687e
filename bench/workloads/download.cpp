#include "workloads/common/crossing.hpp"

namespace clsweep {

Workload declare_download() { return declare_crossing(Direction::down); }

}  // namespace clsweep
