// First-run help, on a made-up /sys, /dev and /etc.
#include <gtest/gtest.h>

#include "platform/files.hpp"
#include "platform/gpu_hints.hpp"

namespace clsweep {
namespace {

namespace fs = std::filesystem;

class MissingGpu : public testing::Test {
 protected:
  void SetUp() override {
    unsetenv("OCL_ICD_VENDORS");
    unsetenv("OCL_ICD_FILENAMES");
    write("sys/bus/pci/devices/0000:01:00.0/class", "0x030200");
    write("sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de");
    write("sys/bus/pci/devices/0000:02:00.0/class", "0x020000");
    write("sys/bus/pci/devices/0000:02:00.0/vendor", "0x8086");
  }

  void write(const char* name, const std::string& line) const {
    fs::create_directories((root.path() / name).parent_path());
    replace_file(root.path() / name, line + "\n");
  }

  // The test program's own libraries are sure to load.
  void install_loadable_driver() const {
    const std::string maps = read_file("/proc/self/maps", 1 << 24);
    const size_t at = maps.find("/libm.so.6");
    const size_t start = maps.rfind(' ', at) + 1;
    fs::create_symlink(maps.substr(start, maps.find('\n', at) - start), root.path() / "libnvidia-opencl.so");
    write("etc/OpenCL/vendors/nvidia.icd", root.path() / "libnvidia-opencl.so");
  }

  [[nodiscard]] testing::AssertionResult says(const char* words) const {
    const auto hints = missing_gpu_hints({}, root.path());
    if (hints.size() == 1 && hints[0].find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << testing::PrintToString(hints);
  }

  ScratchFolder root;
};

TEST_F(MissingGpu, IsNotMentionedWhenOpenClShowsIt) {
  EXPECT_TRUE(missing_gpu_hints({"NVIDIA Corporation"}, root.path()).empty());
}

TEST_F(MissingGpu, WithoutAnIcdFileNamesThePackage) {
  EXPECT_TRUE(says("names a driver for it. Install nvidia-opencl-icd"));
}

TEST_F(MissingGpu, WithALibraryThatDoesNotLoad) {
  write("etc/OpenCL/vendors/nvidia.icd", "libnvidia-absent.so.1");
  EXPECT_TRUE(says("does not load (libnvidia-absent.so.1"));
}

TEST_F(MissingGpu, WithADeviceNodeThatIsMissingOrClosed) {
  install_loadable_driver();
  EXPECT_TRUE(says("/dev/nvidiactl is missing"));
  // Root may open any file, but not a link to itself.
  fs::create_directory(root.path() / "dev");
  fs::create_symlink("nvidiactl", root.path() / "dev/nvidiactl");
  EXPECT_TRUE(says("no permission on /dev/nvidiactl"));
}

}  // namespace
}  // namespace clsweep
