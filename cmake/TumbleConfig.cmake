# find_package(Tumble [COMPONENTS physics client capi predict server]) declares tumble::COMPONENT.
# With no component named, it declares each one whose dependencies are there.

cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/Components.cmake)

function(tumble_import_components)
    set(wanted ${Tumble_FIND_COMPONENTS})
    if(NOT wanted)
        set(wanted ${tumble_libraries})
    endif()

    # Reached through the link /lib, the targets would look for their headers in /include.
    file(REAL_PATH ${CMAKE_CURRENT_FUNCTION_LIST_DIR} folder)
    foreach(component IN LISTS wanted)
        set(found "")
        set(problem "This installation of Tumble has no component \"${component}\".\n")
        if(EXISTS ${folder}/tumble-${component}.cmake)
            tumble_find_components(LINK ${component} found problem)
        endif()
        foreach(part IN LISTS found)
            include(${folder}/tumble-${part}.cmake)
        endforeach()

        if(NOT problem)
            set(Tumble_${component}_FOUND TRUE PARENT_SCOPE)
            continue()
        endif()
        set(Tumble_${component}_FOUND FALSE PARENT_SCOPE)
        if(Tumble_FIND_REQUIRED_${component})
            set(Tumble_FOUND FALSE PARENT_SCOPE)
            set(Tumble_NOT_FOUND_MESSAGE "${problem}" PARENT_SCOPE)
        elseif(NOT Tumble_FIND_QUIETLY)
            string(STRIP "${problem}" problem)
            message(STATUS "${problem}")
        endif()
    endforeach()
endfunction()

tumble_import_components()
