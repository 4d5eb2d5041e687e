# What pip's build adds to the Python package: the program, the results collection, the libraries and their notices.
install(TARGETS clsweep DESTINATION clsweep/bin)
install(FILES results/yardsticks.jsonl DESTINATION clsweep/bin)

# One file of each library that is compiled in from headers, by which its package is found.
set(compiled_in
  "${CLI11_CONFIG}" "${Eigen3_CONFIG}" "${nlohmann_json_CONFIG}" "${OpenCL_INCLUDE_DIR}/CL/cl.h"
  "${clhpp_INCLUDE_DIR}/CL/opencl.hpp" "${utf8cpp_INCLUDE_DIR}/utf8.h")
# These may be static libraries, which the finished program does not name.
set(linked
  "$<TARGET_FILE:benchmark::benchmark>" "$<TARGET_FILE:fmt::fmt>" "${hwloc_LIBRARY}" "${libuv_LIBRARY}"
  "$<TARGET_FILE:PNG::PNG>" "$<TARGET_FILE:ZLIB::ZLIB>")

set(command
  "${Python_EXECUTABLE}" -B "${PROJECT_SOURCE_DIR}/tools/wheel_libraries.py"
  --built "$<TARGET_FILE:clsweep>" --loader "${OpenCL_LIBRARY}"
  --compiler "${CMAKE_CXX_COMPILER}" --patchelf "${PATCHELF}"
  --notices "${SKBUILD_METADATA_DIR}/licenses" --compiled-in ${compiled_in} ${linked})
list(JOIN command "]==] [==[" command)
install(CODE "execute_process(COMMAND [==[${command}]==] --package \"\${CMAKE_INSTALL_PREFIX}/clsweep\"
                              COMMAND_ERROR_IS_FATAL ANY)")
