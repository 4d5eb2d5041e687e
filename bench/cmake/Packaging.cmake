# `cmake --install`, and `cpack` for a .deb and a .tar.gz. Nothing installed holds the prefix, so it can move.
install(TARGETS clsweep)
install(DIRECTORY scripts/ DESTINATION "${CMAKE_INSTALL_DATADIR}/clsweep/scripts"
        PATTERN __pycache__ EXCLUDE PATTERN ".*" EXCLUDE)
install(FILES results/schema.json results/yardsticks.jsonl DESTINATION "${CMAKE_INSTALL_DATADIR}/clsweep")
install(FILES packaging/clsweep.bash RENAME clsweep
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)

configure_file(packaging/clsweep.1.in "${PROJECT_BINARY_DIR}/generated/clsweep.1" @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/generated/clsweep.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SYSTEM_NAME "linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The clsweep developers")
set(CPACK_PACKAGE_DESCRIPTION
    "Sweeps kernels over sizes and work-group sizes, checks every output against a\nC++ reference and writes the results as JSON.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)  # the libraries, at the versions that the program was linked against
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "pocl-opencl-icd | opencl-icd, python3 (>= 3.11), python3-charset-normalizer, python3-jinja2, python3-matplotlib, python3-scipy")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "oclgrind")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, slurm-client")
include(CPack)
