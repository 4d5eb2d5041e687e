# The program finds the Python commands and the results collection beside itself.
install(TARGETS clsweep DESTINATION .)
install(DIRECTORY scripts docs examples DESTINATION . PATTERN __pycache__ EXCLUDE PATTERN ".*" EXCLUDE)
install(FILES README.md results/schema.json results/yardsticks.jsonl DESTINATION .)
install(DIRECTORY "${CLSWEEP_NOTICES}/" DESTINATION notices)

set(CPACK_GENERATOR ZIP)
set(CPACK_SYSTEM_NAME "windows-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
include(CPack)
