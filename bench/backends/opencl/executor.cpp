#include "backends/opencl/executor.hpp"

#include <fmt/format.h>

#include "backends/opencl/inspection.hpp"
#include "backends/opencl/launcher.hpp"
#include "backends/opencl/probes.hpp"
#include "model/text.hpp"
#include "sensors/sensors.hpp"

namespace clsweep::opencl {
namespace {

// Allocation is lazy, so any call can be the one that runs out of memory.
std::string memory_asked_for(const Job& job) {
  const uint64_t bytes = job.working_set_bytes();
  return fmt::format("; the case asked for {} bytes ({}) of arrays", bytes, bytes_text(bytes));
}

// Keeps the library's exceptions inside this folder.
class GuardedLauncher final : public Launcher {
 public:
  GuardedLauncher(std::unique_ptr<Launcher> inner, const Job& job)
      : inner_(std::move(inner)), context_(memory_asked_for(job)) {}

  void reset() override {
    guarded([&] { inner_->reset(); }, context_);
  }
  Timing launch(uint64_t count) override {
    return guarded([&] { return inner_->launch(count); }, context_);
  }
  void prime() override {
    guarded([&] { inner_->prime(); }, context_);
  }
  void read(const Array& array, const PieceVisitor& visit) override {
    guarded([&] { inner_->read(array, visit); }, context_);
  }
  bool zero_copy() override {
    return guarded([&] { return inner_->zero_copy(); });
  }

 private:
  std::unique_ptr<Launcher> inner_;
  std::string context_;
};

class DeviceWorkspace final : public Workspace {
 public:
  DeviceWorkspace(Session& session, Staging& staging) : session_(session), buffers_(session, staging) {}

  std::unique_ptr<Launcher> prepare(const Job& job) override {
    const auto make = [&] { return make_launcher(session_, buffers_, job); };
    return std::make_unique<GuardedLauncher>(guarded(make, memory_asked_for(job)), job);
  }

 private:
  Session& session_;
  Buffers buffers_;
};

class OpenClExecutor final : public Executor {
 public:
  explicit OpenClExecutor(const DeviceInfo& device) : session_(device) {}

  std::unique_ptr<Workspace> new_workspace() override {
    return std::make_unique<DeviceWorkspace>(session_, staging_);
  }

  void evict_caches(const Job& /*job*/, uint64_t bytes) override {
    guarded([&] { probes().evict_caches(bytes); },
            fmt::format("; emptying the caches asked for {} bytes", bytes));
  }
  Overhead overhead(const Job& /*job*/) override {
    return guarded([&] { return probes().overhead(); });
  }
  bool event_clock_holds() override {
    return guarded([&] { return probes().event_clock_holds(); });
  }
  std::optional<uint64_t> measure_cache() override {
    return guarded([&] { return probes().measure_cache(); });
  }
  Signature inspect(const Inspection& inspection) override {
    return guarded([&] { return inspect_kernel(session_, inspection); });
  }
  void trim_programs() override { session_.trim_programs(); }
  Facts conditions(bool with_link) override {
    // Only a card's sensors: a CPU's are too many to ask between blocks.
    if (!sensors_ && session_.info.pci_address) sensors_ = sensor_source(session_.info);
    return sensors_ ? conditions_of(sensors_->now(), with_link) : Facts{};
  }

 private:
  Probes& probes() {
    if (!probes_) probes_ = std::make_unique<Probes>(session_);
    return *probes_;
  }

  Session session_;
  Staging staging_;
  std::unique_ptr<Probes> probes_;
  std::unique_ptr<SensorSource> sensors_;
};

}  // namespace

std::unique_ptr<Executor> make_executor(const DeviceInfo& device) {
  return guarded([&] { return std::make_unique<OpenClExecutor>(device); });
}

void build_programs(const DeviceInfo& device, const std::vector<Kernel>& programs) {
  guarded([&] {
    Session session(device);
    for (const Kernel& kernel : programs) {
      try {
        session.program(kernel);
      } catch (const BuildFailure&) {
        continue;  // its case will say why
      }
    }
  });
}

}  // namespace clsweep::opencl
