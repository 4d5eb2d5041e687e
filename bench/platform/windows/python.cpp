#include <array>
#include <cstdlib>

#include "platform/environment.hpp"
#include "platform/windows/native.hpp"

namespace clsweep {
namespace {

// Nothing if it does not start. Windows has no exec, so this process waits, and leaves Ctrl-C to the child.
std::optional<int64_t> status_of_program(std::vector<std::string> words, const std::vector<std::string>& more,
                                         const Environment& changes, uv_stdio_flags use) {
  words.insert(words.end(), more.begin(), more.end());
  std::vector<std::string> entries = environment_with(changes);
  std::vector<char*> arguments = pointers_to(words);
  std::vector<char*> variables = pointers_to(entries);
  std::array<uv_stdio_container_t, 3> streams = {{{use, {.fd = 0}}, {use, {.fd = 1}}, {use, {.fd = 2}}}};
  const uv_process_options_t options{
      .exit_cb = [](uv_process_t* ended, int64_t status,
                    int /*signal*/) { *static_cast<std::optional<int64_t>*>(ended->data) = status; },
      .file = words[0].c_str(),
      .args = arguments.data(),
      .env = variables.data(),
      .stdio_count = streams.size(),
      .stdio = streams.data()};
  std::optional<int64_t> status;
  uv_process_t process{.data = &status};
  SetConsoleCtrlHandler([](DWORD /*event*/) -> BOOL { return TRUE; }, TRUE);
  if (uv_spawn(uv_default_loop(), &process, &options) == 0) uv_run(uv_default_loop(), UV_RUN_DEFAULT);
  uv_close(reinterpret_cast<uv_handle_t*>(&process), nullptr);
  uv_run(uv_default_loop(), UV_RUN_DEFAULT);
  return status;
}

}  // namespace

// `python` comes first, since it is that of an active environment. It may also be Windows' pointer to its
// store, so each is tried in silence.
void hand_over_to_python(const std::vector<std::string>& arguments, const Environment& changes) {
  const std::vector<std::string> trial = {"-c", "import sys; sys.exit(sys.version_info < (3, 11))"};
  for (const auto& python : {std::vector<std::string>{"python"}, std::vector<std::string>{"py", "-3"}}) {
    if (status_of_program(python, trial, changes, UV_IGNORE) != 0) continue;
    if (const auto status = status_of_program(python, arguments, changes, UV_INHERIT_FD))
      std::exit(static_cast<int>(*status));
  }
}

}  // namespace clsweep
