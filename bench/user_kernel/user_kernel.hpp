// What `clsweep tune` was asked, and what the driver said about the kernel.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "model/result.hpp"
#include "model/signature.hpp"
#include "model/workload.hpp"

namespace clsweep {

constexpr uint64_t max_source_bytes = 4 * MiB;

// By the name of a kernel argument.
using Assignments = std::map<std::string, std::string>;

struct UserKernel {
  std::string path;
  std::string kernel;
  Assignments arguments;
  Assignments lengths;
  Assignments expected;
  Assignments reductions;
  std::vector<std::string> ignored;  // scratch buffers
  std::vector<Axis> macros;
  // Expressions: one for each dimension, or none if the range is the size and local sizes come from a list.
  std::vector<std::string> global;
  std::vector<std::string> local;
  std::vector<std::string> conditions;
  std::string build_options;
  bool pad = false;
  std::optional<double> rtol;
  std::optional<double> atol;
  double bytes_per_element = 0;
  double ops_per_element = 0;
  uint64_t dimensions = 1;  // of the range

  // Shared by the workers: the options that find the kernel's folder, and a folder for its text and the
  // answers seen so far.
  std::string include_options;
  std::string scratch;

  // By buffer, the numbers that one case's answers had before the run was resumed.
  std::map<std::string, uint64_t> recalled;

  // By build options.
  std::map<std::string, Signature> signatures;

  // The file's text as a compiler wants it, with the user's own line numbers.
  [[nodiscard]] std::string source() const;
  // Makes source() the same from now on, in every worker, whatever becomes of the file.
  void keep_source_in(const std::string& folder);
  // With no more signatures than it takes to run these cases, since every worker is sent a copy.
  [[nodiscard]] UserKernel reduced_to(const std::vector<Case>& cases) const;
  // Gives the arguments that were named by their place, from 0, their own names.
  void name_arguments();
  // A build log, with the user's file in place of the driver's copy of it.
  [[nodiscard]] std::string with_own_name(std::string log) const;

  // The files that --arg and --expect name for buffers.
  [[nodiscard]] std::set<std::string> array_files() const;

  [[nodiscard]] std::string options_for(const Params& params) const;
  [[nodiscard]] const Signature& signature_for(const Params& params) const;

  // The first that could be built.
  [[nodiscard]] const Signature& any_signature() const;
};

// The kernel as a workload like any other. Its jobs throw a UsageError where the options do not fit it.
// It sees the signatures that are added later.
Workload user_workload(const std::shared_ptr<const UserKernel>& user);

}  // namespace clsweep
