// vitest is installed into the user's cache, not here, so its types are not at hand.
declare module 'vitest';
