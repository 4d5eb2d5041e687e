# One static program in a zip, cross-built by tools/build-windows.sh.

# import_library(OUT DLL DLLTOOL_FLAG FUNCTION...)
function(import_library out dll flag)
  set(stem "${PROJECT_BINARY_DIR}/generated/${dll}")
  list(JOIN ARGN "\n" functions)
  file(CONFIGURE OUTPUT "${stem}.def" CONTENT "LIBRARY ${dll}\nEXPORTS\n${functions}\n")
  if("${stem}.def" IS_NEWER_THAN "${stem}.a")
    execute_process(COMMAND ${CMAKE_DLLTOOL} --input-def ${dll}.def ${flag} ${dll}.a
                    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}/generated" COMMAND_ERROR_IS_FATAL ANY)
  endif()
  set(${out} "${stem}.a" PARENT_SCOPE)
endfunction()

# OpenCL.dll comes with a driver, so it is loaded only when called: see platform/windows/startup.cpp.
find_file(opencl_header CL/cl.h REQUIRED)
file(READ "${opencl_header}" declarations)
string(REGEX MATCHALL "\ncl[A-Z][A-Za-z0-9]+" functions "${declarations}")
list(TRANSFORM functions STRIP)
import_library(OpenCL_LIBRARY OpenCL.dll --output-delaylib ${functions})

# MinGW's own fma rounds twice, which would make the references wrong. Windows 10 has an exact one.
import_library(exact_fma ucrtbase.dll --output-lib fma fmaf)
link_libraries("${exact_fma}")

# Paths are UTF-8: see platform/windows/startup.cpp.
set(widening_symbol _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
add_link_options(-Wl,--wrap=${widening_symbol})

add_compile_definitions(CLSWEEP_WIDENING_SYMBOL="${widening_symbol}" _WIN32_WINNT=0x0A00)
# GCC cannot align Windows' stack for AVX (its bug 54412), so no move may count on that.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wa,-muse-unaligned-vector-move> $<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
add_link_options(-static)
set(CMAKE_FIND_LIBRARY_SUFFIXES _a.a .a)  # libuv 1.44 calls its static library libuv_a.a
set(ZLIB_USE_STATIC_LIBS ON)
string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -ldbghelp -liphlpapi -lntdll -lpsapi -luserenv -lws2_32")

enable_language(RC)
set(clsweep_resources "${PROJECT_SOURCE_DIR}/packaging/windows/clsweep.rc")
