# Builds client/web into the node, and registers tests/web with CTest.

set(web_assets "${PROJECT_BINARY_DIR}/web_assets.cpp")
add_library(web_assets STATIC)
target_include_directories(web_assets PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(node PRIVATE web_assets)

if(NOT LIFELEDGER_WEB)
  configure_file(node/web/no_assets.cpp.in no_assets.cpp COPYONLY)
  target_sources(web_assets PRIVATE "${PROJECT_BINARY_DIR}/no_assets.cpp")
  return()
endif()

find_program(NODEJS NAMES node nodejs)
find_program(NPM npm)
if(NOT NODEJS OR NOT NPM)
  message(FATAL_ERROR "The web app needs Node.js 18.19 or newer, and npm. Install them, "
                      "or leave the app out with -DLIFELEDGER_WEB=OFF.")
endif()

set(web "${PROJECT_SOURCE_DIR}/client/web")
set(web_embedder "${PROJECT_SOURCE_DIR}/node/web/embed.mjs")
set(web_packages "${web}/node_modules/.package-lock.json")
set(web_types "${web}/generated/api.d.ts")
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS "${web}/src/*")

add_custom_command(OUTPUT "${web_packages}"
  COMMAND "${NPM}" ci --include=dev --ignore-scripts --prefer-offline --loglevel=error
  DEPENDS "${web}/package-lock.json"
  WORKING_DIRECTORY "${web}" COMMENT "Installing the web app's packages" VERBATIM)

add_custom_command(OUTPUT "${web_types}"
  COMMAND "${NPM}" run --silent types
  DEPENDS "${web_packages}" "${PROJECT_SOURCE_DIR}/node/routes/openapi.json"
  WORKING_DIRECTORY "${web}" COMMENT "Generating the web app's API types" VERBATIM)

add_custom_command(OUTPUT "${web_assets}"
  COMMAND "${NODEJS}" "${web_embedder}" "${web_assets}"
  DEPENDS "${web_packages}" "${web_embedder}" "${web}/scripts/bundle.js" "${web}/tsconfig.json" ${web_sources}
  WORKING_DIRECTORY "${web}" COMMENT "Bundling the web app" VERBATIM)

target_sources(web_assets PRIVATE "${web_assets}" "${web_types}")
target_compile_options(web_assets PRIVATE -Wno-overlength-strings)

if(LIFELEDGER_TESTS)
  file(GLOB web_tests CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/web/*.test.ts")
  foreach(file IN LISTS web_tests)
    get_filename_component(name "${file}" NAME_WE)
    add_test(NAME "web/${name}" COMMAND "${NODEJS}" "${web}/scripts/test.js" "${file}" "$<TARGET_FILE_DIR:lifeledgerd>")
    set_tests_properties("web/${name}" PROPERTIES TIMEOUT 600)
  endforeach()
endif()
