#include "user_kernel/oclgrind_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <vector>

#include "model/text.hpp"
#include "model/vocabulary.hpp"

namespace clsweep {
namespace {

// A line at the margin, and the indented ones after it.
struct Complaint {
  std::string title;
  std::vector<std::string> details;

  // " at line 3 of k.cl (`out[i] = a[i + 1];`)". A race has two places.
  [[nodiscard]] std::string places(const std::string& file) const {
    constexpr size_t longest_code = 80;
    std::vector<std::string> found;
    for (size_t k = 0; k < details.size(); ++k) {
      const std::string& line = details[k];
      const size_t of = line.find(" of ");
      if (!line.starts_with("At line ") || of == std::string::npos) continue;
      const std::string name = without_paths(line.substr(of + 4, line.size() - of - 5));
      std::string place =
          fmt::format(" at line {} of {}", split(line, ' ')[2], name == "input.cl" ? file : name);
      // Oclgrind quotes the main file's line even for an included one.
      if (name == "input.cl" && k + 1 < details.size())
        place += fmt::format(" (`{}`)", details[k + 1].substr(0, longest_code));
      if (!contains(found, place)) found.push_back(place);
    }
    return fmt::format("{}", fmt::join(found, " and"));
  }

  [[nodiscard]] bool has(std::string_view words) const { return title.find(words) != std::string::npos; }

  // "Invalid read of size 4 at local memory address 0x80"
  [[nodiscard]] std::string memory() const {
    for (const char* space : {"global", "local", "private", "constant"}) {
      if (has(fmt::format("{} memory", space))) return space;
    }
    return "global";
  }
};

void note_complaint(const Complaint& complaint, const std::string& file, OclgrindLog& log) {
  ++log.complaints;
  if (complaint.has("FATAL ERROR")) return;
  if (complaint.title.starts_with("Invalid read of size") ||
      complaint.title.starts_with("Invalid write of size")) {
    if (log.out_of_bounds) return;
    log.out_of_bounds =
        fmt::format("Oclgrind found a {} out of bounds in {} memory{}.{}",
                    complaint.has("read") ? "read" : "write", complaint.memory(), complaint.places(file),
                    complaint.has("private") || complaint.has("local")
                        ? ""
                        : " If a buffer is too short for it, give --length.");
  } else if (complaint.has("data race")) {
    if (log.race) return;
    log.race = fmt::format(
        "Oclgrind found a {} race in {} memory{}. Unless that is meant, the answer may differ from run to "
        "run.",
        lower(split(complaint.title, ' ')[0]), complaint.memory(), complaint.places(file));
  } else if (!log.remark) {
    log.remark = fmt::format("Oclgrind says \"{}\"{}.", complaint.title, complaint.places(file));
  }
}

}  // namespace

OclgrindLog read_oclgrind_log(const std::string& text, const std::string& file) {
  OclgrindLog log;
  std::optional<Complaint> open;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (trim(line).empty()) continue;
    if (open && open->has("FATAL ERROR") && !log.fatal) {
      log.fatal = trim(line);
    } else if (open && (line[0] == '\t' || line[0] == ' ')) {
      open->details.push_back(trim(line));
    } else {
      if (open) note_complaint(*open, file, log);
      open = {trim(line)};
    }
  }
  if (open) note_complaint(*open, file, log);
  return log;
}

}  // namespace clsweep
