#include "cli/commands.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/terminal.hpp"
#include "platform/topology.hpp"
#include "runner/worker.hpp"
#include "runner/worker_link.hpp"

int main(int argc, char** argv) {
  using namespace clsweep;
  const auto complain = [](const std::exception& error, int status) {
    print_error("clsweep: " + printable(error.what(), true));
    return status;
  };
  try {
    if (argc == 2 && std::string_view(argv[1]) == "worker") serve_orders();
    undo_openmp_pinning();
    return run_command_line({argv + 1, argv + argc});
  } catch (const Stopped&) {
    return 128 + interrupt_signal();
  } catch (const UsageError& error) {
    return complain(error, 2);
  } catch (const std::exception& error) {
    return complain(error, 1);
  }
}
