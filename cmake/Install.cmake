# A package that still works after it is moved.
include(CMakePackageConfigHelpers)
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/pskel)

install(TARGETS pskel pskel_reproducible EXPORT pskelTargets)
if(PSKEL_HAS_MPI)
  install(TARGETS pskel_mpi EXPORT pskelTargets)
endif()
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT pskelTargets NAMESPACE pskel:: DESTINATION ${package_directory})

configure_package_config_file(cmake/pskelConfig.cmake.in pskelConfig.cmake
  INSTALL_DESTINATION ${package_directory})
write_basic_package_version_file(pskelConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/pskelExecutable.cmake ${PROJECT_BINARY_DIR}/pskelConfig.cmake
              ${PROJECT_BINARY_DIR}/pskelConfigVersion.cmake
        DESTINATION ${package_directory})
