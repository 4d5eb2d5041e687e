#include "workloads/common/transfers.hpp"

namespace clsweep {

Workload declare_upload() { return declare_transfer(Copy::Direction::up); }

}  // namespace clsweep
