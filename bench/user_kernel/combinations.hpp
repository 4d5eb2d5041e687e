// The macros and local sizes that a user's kernel is tried with, as spaces and as cases.
#pragma once

#include "model/sizes.hpp"
#include "search/space.hpp"
#include "user_kernel/user_kernel.hpp"

namespace clsweep {

// The combinations of macros alone, under those conditions that need no listed local size. Making a space can
// take seconds, so each is kept for the devices and sizes that the conditions cannot tell apart.
class MacroSpaces {
 public:
  explicit MacroSpaces(const UserKernel& user) : user_(user) {}
  // `size` is empty while it is not known, and conditions on it are then passed over.
  const Space& on(const DeviceInfo& device, const Extent& size);

 private:
  const UserKernel& user_;
  std::map<std::pair<std::vector<std::string>, std::vector<Number>>, Space> made_;
};

// One size on one device, warm or cold: what a search is about.
struct Setting {
  const DeviceInfo* device = nullptr;
  Size size;
  bool cold = false;
  std::optional<LocalSizes> local;  // as the user listed them
  bool sweeps_local = false;        // if the user listed none
};

// The local sizes to try where the kernel has this signature. The first is the usual one, and an empty one
// is the driver's choice. None if they follow from expressions.
std::vector<Extent> local_sizes_for(const UserKernel& user, const Signature& signature,
                                    const Setting& setting);

// Its name, type and range follow from the signature. Without `local` that follows from the macros, or is the
// kernel's own.
Case case_for(const UserKernel& user, const Signature& signature, const Setting& setting, Params macros,
              const std::optional<Extent>& local);

// Macros and local sizes together, taking the kernel to be like its first signature.
class Combinations {
 public:
  // Throws a UsageError for a condition that cannot be worked out.
  Combinations(const UserKernel& user, Setting setting, MacroSpaces& macro_spaces);

  [[nodiscard]] const Setting& setting() const { return setting_; }
  [[nodiscard]] const Space& space() const { return space_; }
  [[nodiscard]] SearchedSpace counts() const;
  [[nodiscard]] Params macros_at(uint64_t number) const;
  // Whether the kernel's own local size is used, which only a build can tell.
  [[nodiscard]] bool needs_build_for_local() const { return locals_.empty() && user_.local.empty(); }
  [[nodiscard]] Case case_at(uint64_t number, const Signature& signature) const;
  [[nodiscard]] bool is_about(const Case& spec) const;
  [[nodiscard]] std::optional<Point> point_of(const Case& spec) const;

 private:
  const UserKernel& user_;
  Setting setting_;
  Extent size_;
  std::vector<Extent> locals_;  // the last axis, if there are any
  Space space_;
};

}  // namespace clsweep
