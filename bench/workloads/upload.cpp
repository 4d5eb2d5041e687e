#include "workloads/common/crossing.hpp"

namespace clsweep {

Workload declare_upload() { return declare_crossing(Direction::up); }

}  // namespace clsweep
