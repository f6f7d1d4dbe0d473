# Writes the third-party notices of some products of packaging/notices.cmake into a folder of the build, and sets
# `result` to that file. The texts are Debian's, so on another system there may be none, and `result` is then empty.
function(tumble_notices result folder)
    set(script ${PROJECT_SOURCE_DIR}/packaging/notices.cmake)
    set(file ${PROJECT_BINARY_DIR}/notices/${folder}/THIRD-PARTY-NOTICES.txt)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
    execute_process(COMMAND ${CMAKE_COMMAND} "-DPRODUCTS=${ARGN}" -DOUTPUT=${file} -DSOURCES=${TUMBLE_WASM_SOURCES} -P ${script}
        RESULT_VARIABLE failed ERROR_VARIABLE problem)
    if(failed)
        message(WARNING "Tumble's ${folder} will lack its third-party notices, so do not give it to others.\n${problem}")
        set(file "")
    endif()
    set(${result} "${file}" PARENT_SCOPE)
endfunction()
