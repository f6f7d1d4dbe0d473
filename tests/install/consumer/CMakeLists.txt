# Somebody else's project. For each component in USED it builds a program of that name.
# Most of the sources are links to the examples, so the tests copy this folder.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES C CXX)

if(GIT_URL)
    include(FetchContent)
    FetchContent_Declare(Tumble GIT_REPOSITORY ${GIT_URL} GIT_TAG ${GIT_COMMIT})
    FetchContent_MakeAvailable(Tumble)
else()
    find_package(Tumble 0.1 REQUIRED COMPONENTS ${USED})
endif()

foreach(component IN LISTS USED)
    file(GLOB sources ${component}.c*)
    add_executable(${component} ${sources})
    target_link_libraries(${component} PRIVATE tumble::${component} m)
endforeach()
