#include "workloads/common/transfers.hpp"

namespace clsweep {

Workload declare_download() { return declare_transfer(Direction::down); }

}  // namespace clsweep
