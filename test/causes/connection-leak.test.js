import t from '#tap';
import { testLeakStory } from '../support/leak-story.js';
import { HOUR } from '../support/story.js';

testLeakStory(t, 'connection-leak', { perHour: 50, deadline: 6 * HOUR, rate: 'fdsPerHour' });
