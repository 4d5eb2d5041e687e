#pragma once

#include "runner/load_watch.hpp"
#include "runner/worker_link.hpp"

namespace clsweep {

// How many workers may compile at once, if each also holds these arrays. At least one.
size_t workers_that_fit(const DeviceInfo& device, const Footprint& arrays);

// Several workers on one device, each with at most one order under way. They are known by their places, from
// 0, and started at first need.
class Pool {
 public:
  // `tick` is called several times a second while the pool waits, and may throw Stopped.
  Pool(const DeviceInfo& device, size_t size, bool verbose, std::function<void()> tick);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  [[nodiscard]] size_t size() const { return places_.size(); }
  [[nodiscard]] bool has_worker(size_t place) const { return places_[place].link != nullptr; }
  [[nodiscard]] bool is_at_work() const;

  // Gives an order, and does not wait.
  void start(size_t place, const Order& order, double limit_seconds);
  // Waits for the next of those to end. A worker that is lost is gone from its place.
  std::pair<size_t, Answer> next_answer();
  // Gives an order that is timed, and waits for it. Where the device shares cores or memory with the
  // compilers, they stand still meanwhile.
  Answer measure(size_t place, const Order& order, double limit_seconds);
  void end(size_t place) { places_[place] = {}; }

  [[nodiscard]] LoadWatch& load() { return load_; }

 private:
  struct Place {
    std::unique_ptr<WorkerLink> link;
    std::optional<Task> task;
    double limit_seconds = 0;
    double spent_seconds = 0;
  };

  std::optional<Answer> poll(size_t place, double wait_seconds);
  void look_at_load();

  const DeviceInfo& device_;
  bool verbose_;
  std::function<void()> tick_;
  LoadWatch load_;
  std::vector<Place> places_;
  size_t turn_ = 0;
};

}  // namespace clsweep
