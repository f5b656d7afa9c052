# The target pskel::classic: the original PSkel's interface.
file(GLOB sources CONFIGURE_DEPENDS src/classic/*.cpp)
add_library(pskel_classic STATIC ${only_if_linked} ${sources})
add_library(pskel::classic ALIAS pskel_classic)
pskel_compile_together(pskel_classic)
pskel_enable_warnings(pskel_classic)
set_target_properties(pskel_classic PROPERTIES EXPORT_NAME classic POSITION_INDEPENDENT_CODE ON)
target_include_directories(pskel_classic
  INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/pskel/classic>
            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/pskel/classic>
  PRIVATE src)
target_compile_options(pskel_classic PRIVATE ${PSKEL_LIBRARY_FLAGS})

# Every device must round as the original's CPU did, which had no fused multiply-add.
target_link_libraries(pskel_classic PUBLIC pskel INTERFACE pskel_reproducible)
