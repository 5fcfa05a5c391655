import t from '#tap';
import { testLeakStory } from '../support/leak-story.js';
import { HOUR, MiB } from '../support/story.js';

testLeakStory(t, 'runtime-leak', { perHour: 20 * MiB, deadline: 12 * HOUR, rate: 'bytesPerHour' });
