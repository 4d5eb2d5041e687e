#include "workloads/common/transfers.hpp"

namespace clsweep {

Workload declare_upload() { return declare_transfer(Direction::up); }

}  // namespace clsweep
