// What the linker and the C library look for by name.
#include <cxxabi.h>

#include <algorithm>
#include <locale>

#include "platform/windows/native.hpp"

// clang-format off
#include <delayimp.h>
// clang-format on

namespace clsweep {
namespace {

int32_t WINAPI no_platform() {
  constexpr int32_t platform_not_found = -1001;  // CL_PLATFORM_NOT_FOUND_KHR
  return platform_not_found;
}

// OpenCL.dll is loaded at the first call. Without it, that call answers as a loader without drivers does, and
// no other follows.
FARPROC WINAPI without_opencl(unsigned failure, PDelayLoadInfo call) {
  if (failure == dliFailLoadLib)
    return reinterpret_cast<FARPROC>(reinterpret_cast<void*>(GetModuleHandleW(nullptr)));
  if (std::string_view(call->dlp.szProcName) != "clGetPlatformIDs") return nullptr;
  return reinterpret_cast<FARPROC>(reinterpret_cast<void*>(no_platform));
}

// An ending thread cleans up in the order in which things were first used. Unless the destructors of
// thread_local objects come first, they run in memory that is already free (GCC's bug 83562).
[[gnu::constructor(101)]] void put_destructors_first() {
  abi::__cxa_thread_atexit([](void* /*object*/) {}, nullptr, nullptr);
}

}  // namespace

// GCC 12.2 makes a path of a string byte by byte, though it makes UTF-8 of a path (its bug 95048). The linker
// puts this in the place of the function at fault, std::codecvt<wchar_t, char>::do_in.
std::codecvt_base::result utf8_to_wide(const void* facet, std::mbstate_t& state, const char* from,
                                       const char* from_end, const char*& from_next, wchar_t* to,
                                       const wchar_t* to_end,
                                       wchar_t*& to_next) asm("__wrap_" CLSWEEP_WIDENING_SYMBOL);

std::codecvt_base::result utf8_to_wide(const void* /*facet*/, std::mbstate_t& /*state*/, const char* from,
                                       const char* from_end, const char*& from_next, wchar_t* to,
                                       const wchar_t* to_end, wchar_t*& to_next) {
  const std::wstring wide = wide_text({from, from_end});
  if (std::ssize(wide) > to_end - to) return std::codecvt_base::error;
  from_next = from_end;
  to_next = std::copy(wide.begin(), wide.end(), to);
  return std::codecvt_base::ok;
}

}  // namespace clsweep

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
PfnDliHook __pfnDliFailureHook2 = clsweep::without_opencl;

// Or else an option's value, such as size*2, could turn into a file's name.
int _dowildcard = 0;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
