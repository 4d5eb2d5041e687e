#include "rules.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

namespace fault_layer {
namespace {

using nlohmann::json;

Rule parse_rule(const json& item) {
  Rule rule;
  rule.fault = item.at("fault");
  rule.value = item.value("value", rule.value);
  const json text = item.value("text", json(""));
  if (text.is_string()) {
    rule.text = text;
  } else {
    for (const json& byte : text) rule.text += static_cast<char>(byte.get<int>());
  }
  rule.at = item.value("at", "launch");
  rule.device = item.value("device", "");
  rule.kernel = item.value("kernel", rule.kernel);
  rule.local = item.value("local", rule.local);
  rule.least = item.value("least", rule.least);
  rule.repeated = item.value("repeated", rule.repeated);
  rule.after = item.value("after", rule.after);
  rule.burst = item.value("burst", rule.burst);
  rule.pause = item.value("pause", rule.pause);
  rule.limit = item.value("limit", rule.limit);
  rule.once = item.value("once", rule.once);
  rule.when = item.value("when", rule.when);
  return rule;
}

std::vector<Rule>& all_rules() {
  static std::vector<Rule> rules = [] {
    const char* text = std::getenv("CLSWEEP_FAULTS");
    std::vector<Rule> parsed;
    for (const json& item : json::parse(text ? text : "[]")) parsed.push_back(parse_rule(item));
    return parsed;
  }();
  return rules;
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// clsweep's housekeeping kernels are spared unless a rule asks for them: a fault that its clock check
// also meets is the easy kind.
bool matches_kernel(const Rule& rule, const Call& call) {
  if (rule.kernel == "*") return true;
  if (rule.kernel.empty()) return !contains(call.kernel, "probe_");
  return contains(call.kernel, rule.kernel);
}

bool holds_for(const Rule& rule, std::string_view device) {
  return std::regex_search(device.begin(), device.end(), rule.device) &&
         (rule.when.empty() || access(rule.when.c_str(), F_OK) == 0);
}

bool matches(const Rule& rule, const Call& call) {
  return rule.at == call.at && holds_for(rule, call.device) && matches_kernel(rule, call) &&
         (rule.local == 0 || rule.local == call.local) && call.amount >= rule.least &&
         (!rule.repeated || call.repeated);
}

bool create_new_file(const std::string& path) {
  const int file = open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0600);
  return file >= 0 && close(file) == 0;
}

bool is_due(Rule& rule) {
  const uint64_t index = rule.matched++;
  if (index < rule.after || (index - rule.after) % (rule.burst + rule.pause) >= rule.burst) return false;
  if (rule.limit != 0 && rule.struck == rule.limit) return false;
  if (!rule.once.empty() && !create_new_file(rule.once)) return false;
  ++rule.struck;
  return true;
}

// Tests read this log to prove that their fault happened, and to act at the moment that it does.
void log_strike(const Rule& rule, const Call& call) {
  static const char* path = std::getenv("CLSWEEP_FAULT_LOG");
  if (!path) return;
  static std::ofstream log(path, std::ios::app);
  log << getpid() << '\t' << rule.fault << '\t' << call.at << '\t' << (call.at == "launch" ? call.kernel : "")
      << '\t' << call.local << '\t' << call.amount << std::endl;
}

void crash(int signal_number) {
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // PoCL and LLVM install handlers that would swallow a signal which no instruction caused.
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

// Like a call stuck in the kernel's driver, this one ends only by SIGKILL.
[[noreturn]] void hang() {
  for (int polite : {SIGINT, SIGTERM, SIGHUP, SIGALRM}) std::signal(polite, SIG_IGN);
  while (true) pause();
}

void print_everywhere(const std::string& text) {
  for (FILE* stream : {stdout, stderr}) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
  }
}

void carry_out(const Rule& rule) {
  if (rule.fault == "crash") crash(rule.value ? static_cast<int>(rule.value) : SIGSEGV);
  if (rule.fault == "hang") hang();
  if (rule.fault == "exit") _exit(static_cast<int>(rule.value));
  if (rule.fault == "print") print_everywhere(rule.text);
  if (rule.fault == "delay") std::this_thread::sleep_for(std::chrono::milliseconds(rule.value));
}

}  // namespace

Strikes::Strikes(const Call& call) {
  {
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    for (Rule& rule : all_rules()) {
      if (!matches(rule, call) || !is_due(rule)) continue;
      log_strike(rule, call);
      rules_.push_back(&rule);
    }
  }
  for (const Rule* rule : rules_) carry_out(*rule);
}

const Rule* Strikes::find(std::string_view fault) const {
  for (const Rule* rule : rules_) {
    if (rule->fault == fault) return rule;
  }
  return nullptr;
}

cl_int Strikes::error() const {
  const Rule* rule = find("error");
  return rule ? static_cast<cl_int>(rule->value) : CL_SUCCESS;
}

const Rule* trait(std::string_view fault, cl_device_id device) {
  for (const Rule& rule : all_rules()) {
    if (rule.fault == fault && holds_for(rule, device_name(device))) return &rule;
  }
  return nullptr;
}

const Rule* trait(std::string_view fault, cl_device_id device, int64_t value) {
  for (const Rule& rule : all_rules()) {
    if (rule.fault == fault && rule.value == value && holds_for(rule, device_name(device))) return &rule;
  }
  return nullptr;
}

}  // namespace fault_layer
