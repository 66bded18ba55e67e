# Builds client/web into the node, packs client/sdk, and registers their tests with CTest.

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

set(client "${PROJECT_SOURCE_DIR}/client")
set(web "${client}/web")
set(web_embedder "${PROJECT_SOURCE_DIR}/node/web/embed.mjs")
set(npm_packages "${client}/node_modules/.package-lock.json")
set(api_types "${client}/sdk/generated/api.ts")
file(GLOB_RECURSE sdk_sources CONFIGURE_DEPENDS "${client}/sdk/src/*")
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS "${web}/src/*")

add_custom_command(OUTPUT "${npm_packages}"
  COMMAND "${NPM}" ci --include=dev --ignore-scripts --prefer-offline --loglevel=error
  DEPENDS "${client}/package-lock.json"
  WORKING_DIRECTORY "${client}" COMMENT "Installing the npm packages" VERBATIM)

add_custom_command(OUTPUT "${api_types}"
  COMMAND "${NPM}" run --silent types
  DEPENDS "${npm_packages}" "${PROJECT_SOURCE_DIR}/node/routes/openapi.json"
  WORKING_DIRECTORY "${client}" COMMENT "Generating the API's types" VERBATIM)
# Two targets need these files, and must not make them at the same time.
add_custom_target(npm_setup DEPENDS "${api_types}")

add_custom_command(OUTPUT "${web_assets}"
  COMMAND "${NODEJS}" "${web_embedder}" "${web_assets}"
  DEPENDS "${npm_packages}" "${web_embedder}" "${web}/bundle.js" "${client}/tsconfig.json"
          ${sdk_sources} ${web_sources}
  WORKING_DIRECTORY "${web}" COMMENT "Bundling the web app" VERBATIM)

target_sources(web_assets PRIVATE "${web_assets}")
add_dependencies(web_assets npm_setup)
target_compile_options(web_assets PRIVATE -Wno-overlength-strings)

set(sdk_package "${PROJECT_BINARY_DIR}/lifeledger-${PROJECT_VERSION}.tgz")
file(GLOB sdk_files CONFIGURE_DEPENDS LIST_DIRECTORIES false "${client}/sdk/*")
add_custom_command(OUTPUT "${sdk_package}"
  COMMAND "${NODEJS}" "${client}/sdk/pack.js" "${PROJECT_VERSION}" "${PROJECT_BINARY_DIR}"
  DEPENDS "${api_types}" ${sdk_files} ${sdk_sources}
  COMMENT "Packing the library" VERBATIM)
add_custom_target(sdk ALL DEPENDS "${sdk_package}")
add_dependencies(sdk npm_setup)

if(LIFELEDGER_TESTS)
  file(GLOB tests CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/tests" "${PROJECT_SOURCE_DIR}/tests/*/*.test.ts")
  foreach(file IN LISTS tests)
    string(REPLACE ".test.ts" "" name "${file}")
    add_test(NAME "${name}" COMMAND "${NODEJS}" "${client}/scripts/test.js" "${PROJECT_SOURCE_DIR}/tests/${file}"
             "$<TARGET_FILE_DIR:lifeledgerd>" "${sdk_package}")
    set_tests_properties("${name}" PROPERTIES TIMEOUT 600)
  endforeach()
endif()
