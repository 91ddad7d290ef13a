// A call as blocks, segments and movement. Nothing here draws or asks.
export * from './frame';
export * from './layers';
export * from './layout';
export * from './motion';
export * from './scene';
export * from './strata';
